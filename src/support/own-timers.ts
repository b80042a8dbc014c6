const OWN_TIMER = Symbol.for('ttysnap.timer');

export const markAsOwn = <Timer extends object>(timer: Timer): Timer => Object.assign(timer, { [OWN_TIMER]: true });

/** Whether ttysnap created a timer or an immediate. Such a timer is not pending work of a mounted component. */
export const isOwnTimer = (timer: object): boolean => OWN_TIMER in timer;
