// Pairs that always run.
const NAMED_PAIRS = [];

module.exports = { NAMED_PAIRS };
