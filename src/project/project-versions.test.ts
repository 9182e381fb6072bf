import { expect, test } from 'vitest';
import { compareProjectVersions } from './project-versions.ts';

function createVersion(fields = {}, batchItems = [0]) {
  const project = { id: 'p', name: 'a', files: [], summary: { items: 3 }, place: {}, changedAt: 1, ...fields };
  return { project, log: [{ kind: 'start' }], batches: [{ number: 1, items: batchItems }] };
}

test.each([
  ['a rename', createVersion({ changedAt: 2, name: 'b' })],
  ['a setting', createVersion({ changedAt: 2, place: { training: { model: 'svm' } } })],
  ['a replaced batch', createVersion({ changedAt: 2 }, [1])],
])('%s is written to an older file, and never overwritten by an older project', (_, edited) => {
  expect(compareProjectVersions(edited, createVersion())).toBe('ahead');
  expect(compareProjectVersions(createVersion(), edited)).toBe('apart');
});

test('view state and explicit defaults are not differences', () => {
  expect(
    compareProjectVersions(createVersion({ place: { screen: 'label', focus: 2, seed: '0' } }), createVersion()),
  ).toBe('same');
});
