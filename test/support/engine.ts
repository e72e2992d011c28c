// Tests that open a store or a parser in their own process run them as the daemon does.
import { tuneEngine } from '../../src/daemon/engine-tuning.js';

tuneEngine();
