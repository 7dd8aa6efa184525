/** A task could not be made ready, which says nothing about an agent. */
export class SetupError extends Error {}
