import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { InputError } from '../common/errors.ts';
import { parseWholeNumber } from './options.ts';
import { writeOutput } from './standard-output.ts';

/** Browser storage is per origin, so the port is fixed. */
const PORT = 7463;
const HOST = '127.0.0.1';
const APP_FROM_BUNDLE = '../app';

export const serveCommand = new Command('serve')
  .description('serve the workbench on this machine, and print its address')
  .option('--port <number>', 'projects saved under one port are not seen under another', parseWholeNumber, PORT)
  .allowExcessArguments()
  .action(async ({ port }: { port: number }, command: Command) => {
    // As the default command, this one also receives every mistyped command.
    if (command.args.length) throw new InputError(`There is no command "${command.args[0]}". See exemplar --help.`);
    const { default: sirv } = await import('sirv');
    const files = sirv(fileURLToPath(new URL(APP_FROM_BUNDLE, import.meta.url)), {
      // Looks at the disk for each request, so a rebuild needs no restart.
      dev: true,
      etag: true,
      setHeaders: (response) => response.setHeader('Cache-Control', 'no-cache'),
    });
    const server = createServer(files).listen(port, HOST);
    await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'EADDRINUSE') throw error;
      throw new InputError(
        `Port ${port} is taken. If Exemplar is running already, open http://${HOST}:${port}/. Otherwise stop the other program.`,
      );
    });
    const { port: boundPort } = server.address() as { port: number };
    writeOutput(`http://${HOST}:${boundPort}/\n`);
    process.stderr.write('The workbench is at the address above. Press Ctrl+C to stop.\n');
  });
