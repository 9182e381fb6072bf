import { writeTempFile } from '../test/support/files.ts';
import { chooseFilesViaButton } from './support/labeling-helpers.ts';
import {
  chooseFile,
  expect,
  expectAccessible,
  getButton,
  getFocusedId,
  goToScreen,
  pickSeries,
  pressKeys,
  test,
} from './support/workbench.ts';

/** At 200% zoom, a 1280 x 720 window has a 640 x 360 layout viewport. */
const DISPLAY_MODES = {
  light: { colorScheme: 'light' },
  dark: { colorScheme: 'dark' },
  'at 200% zoom': { viewport: { width: 640, height: 360 }, deviceScaleFactor: 2 },
};

for (const [displayMode, options] of Object.entries(DISPLAY_MODES)) {
  test.describe(displayMode, () => {
    test.use(options);

    test('every screen passes axe and fits the window', async ({ page }) => {
      test.slow();
      async function checkScreen(landmark) {
        await expect(landmark).toBeVisible();
        await expectAccessible(page);
      }
      async function checkDialog(key, name) {
        await pressKeys(page, key);
        await checkScreen(page.getByRole('dialog', { name }));
        await pressKeys(page, 'Escape');
      }
      const selectView = (name) => page.getByRole('radio', { name }).check();

      await chooseFile(page, 'small.csv', 'id,class,t0,t1\na,x,1,2\nb,y,3,4\n');
      await checkScreen(page.getByRole('img', { name: 'Plot of the first series' }));
      await getButton(page, 'Cancel').click();
      await checkScreen(page.getByText('Try a demo'));
      await getButton(page, 'Label it: Wingbeats').click();
      await checkScreen(page.getByRole('img', { name: 'Coverage against budget' }));
      await pickSeries(page, '20');
      await pressKeys(page, ...'1122334455u');
      await checkScreen(page.getByRole('listbox'));
      await checkDialog('?', 'Keys');
      await checkDialog('Control+k', 'Commands');
      await checkDialog('g', 'Label a whole group');
      await getButton(page, 'Label the rest').click();
      await checkScreen(page.getByText('Against the answer key'));
      await selectView('Browse the guesses');
      await checkScreen(page.getByRole('listbox'));
      await goToScreen(page, 'Review');
      await checkScreen(page.getByRole('application'));
      await selectView('Suspect labels');
      await checkScreen(page.getByRole('listbox'));
      await goToScreen(page, 'Audit');
      await checkScreen(page.getByText('How it works'));
      await getButton(page, /^Check \d+/).click();
      await checkScreen(getFocusedId(page));
      await pressKeys(page, ...'123');
      await getButton(page, /^Stop early/).click();
      await checkScreen(page.getByText('Random checks right'));
      for (const screen of ['Export', 'Data', 'Readers']) {
        await goToScreen(page, screen);
        await checkScreen(page.getByRole('heading', { name: screen }));
      }
      await goToScreen(page, 'Apply');
      await chooseFilesViaButton(page, 'Choose new files', writeTempFile('short.csv', '1,2\n3,4\n'));
      await checkScreen(page.getByText(/^Left out short.csv/));
      await goToScreen(page, 'Lab');
      await page.getByLabel('Budgets').fill('10, 20');
      await getButton(page, 'Run').click();
      await checkScreen(page.getByText(/^\d+ trials/));
      await selectView('Table');
      await checkScreen(page.getByRole('table'));
    });
  });
}
