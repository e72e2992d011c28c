import { FoveaError } from '../../common/errors.js';

export class DamagedCache extends FoveaError {
  constructor(path: string) {
    super('unavailable', `${path} was changed while in use, so it is being built again. Ask again shortly.`);
  }
}
