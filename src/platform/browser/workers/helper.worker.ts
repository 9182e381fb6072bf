import { expose } from 'comlink';
import { helperApi } from '../../helper.ts';

expose(helperApi);
