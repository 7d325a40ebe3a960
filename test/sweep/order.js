// Where a program leaves the order of steps open, the sweep takes the worst: access comes last, and nodes go last.
const GRANTS = /:Access(Entry|PolicyAssociation)::/;
const NODES = /:(Group|NodeGroup|Instance|Stack|FargateProfile|(EC2)?NodeClass)::/;

const comesLast = ({ op, urn }) => Boolean({ create: GRANTS, delete: NODES }[op]?.test(urn));

module.exports = { comesLast };
