// The faults that the sweep is known to show. docs/measurements.md gives the reason for each.
const KNOWN = [
  { fault: "tooLate", edit: /(AccessEntry \S+ change |accessEntries\.\w+\.)principalArn/ },
  { fault: "tooLate", edit: /InstanceProfile \S+ change path/ },
  { fault: "harmlessBlocked", edit: /Role (managed|windows): change name/ },
  { fault: "harmlessBlocked", edit: /^plain-(mixed|api): Role ci: (rename|change path)/ },
  { fault: "tooLate", edit: /Role ci: rename \+ AccessEntry ci: / },
  { fault: "harmPassed", edit: /^plain-map: Role ci: change path/ },
  { fault: "harmPassed", edit: /NodeGroup windows: (change|remove) amiType/ },
  { fault: "harmlessBlocked", edit: /Role workers: rename \+ Cluster \S+: change roleArn/ },
  { fault: "unpredicted", edit: /Role workers: rename \+ Cluster \S+: change roleArn/ },
  { fault: "unpredicted", edit: /InstanceProfile spare: delete \+ .* to spare/ },
];

const isKnown = ({ name }, found) => KNOWN.some(({ fault, edit }) => fault === found && edit.test(name));

/** The faults of an edit that are none of the known ones. */
const newFaults = (edit, faults) => faults.filter((fault) => !isKnown(edit, fault));

module.exports = { newFaults };
