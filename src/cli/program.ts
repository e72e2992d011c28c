// The build replaces this with a bundle of the command line.
import '../clients/cli/program.js';
