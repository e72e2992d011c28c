// The build's second step, after the compiler: does ahead of time what would slow every start.
import { chmodSync, writeFileSync } from 'node:fs';
import { packagePath, VERSION } from '../common/package.js';
import { CATALOG_PATH } from '../protocol/catalog.js';
import { PROTOCOL_VERSION, RELEASE_PATH, type Release } from '../protocol/messages.js';
import { catalogOf } from '../tools/framework/schemas.js';
import { TOOLS } from '../tools/registry.js';
import { bundlePrograms } from './bundles.js';
import { buildDashboard } from './dashboard.js';
import { assembleHamming } from './hamming.js';
import { buildQueryImages } from './query-images.js';
import { buildStoreTemplate } from './store-template.js';
import { vendorPackages } from './vendor.js';

const release: Release = { protocol: PROTOCOL_VERSION, version: VERSION, builtAt: Date.now() };
writeFileSync(RELEASE_PATH, JSON.stringify(release));
writeFileSync(CATALOG_PATH, JSON.stringify(catalogOf(TOOLS)));
chmodSync(packagePath('dist/cli/main.js'), 0o755);
await Promise.all([assembleHamming(), buildDashboard(), bundlePrograms(), vendorPackages()]);
await Promise.all([buildStoreTemplate(), buildQueryImages()]);
