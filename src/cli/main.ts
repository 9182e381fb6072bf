#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { getErrorMessage } from '../common/errors.ts';
import { applyCommand } from './apply.ts';
import { exportCommand } from './export.ts';
import { inspectCommand } from './inspect.ts';
import { predictCommand } from './predict.ts';
import { selectCommand } from './select.ts';
import { serveCommand } from './serve.ts';
import { simulateCommand } from './simulate.ts';
import { writeOutput } from './standard-output.ts';

const program = new Command('exemplar')
  .description('Label a few time series, and let a model label the rest. With no command, serves the workbench.')
  .version(version)
  .addCommand(serveCommand, { isDefault: true })
  .addCommand(inspectCommand)
  .addCommand(selectCommand)
  .addCommand(predictCommand)
  .addCommand(applyCommand)
  .addCommand(exportCommand)
  .addCommand(simulateCommand);
for (const command of [program, ...program.commands]) command.configureOutput({ writeOut: writeOutput });

try {
  await program.parseAsync();
} catch (error) {
  process.stderr.write(`error: ${getErrorMessage(error)}\n`);
  process.exitCode = 1;
}
