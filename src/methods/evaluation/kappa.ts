export interface Agreement {
  /** The number of series that both annotators labeled, and the number of those on which they agree. */
  readonly shared: number;
  readonly agreed: number;
  /** Cohen's kappa. NaN where chance alone explains all agreement, as when both used one class only. */
  readonly kappa: number;
}

/** Compares two annotators' classes, each keyed by item index. */
export function computeAgreement<Class>(
  first: ReadonlyMap<number, Class>,
  second: ReadonlyMap<number, Class>,
): Agreement {
  const classCounts = new Map<Class, [first: number, second: number]>();
  let [shared, agreed] = [0, 0];
  for (const [item, firstClass] of first) {
    const secondClass = second.get(item);
    if (secondClass === undefined) continue;
    shared++;
    if (firstClass === secondClass) agreed++;
    for (const [annotatorIndex, assignedClass] of [firstClass, secondClass].entries()) {
      if (!classCounts.has(assignedClass)) classCounts.set(assignedClass, [0, 0]);
      (classCounts.get(assignedClass) as number[])[annotatorIndex]++;
    }
  }
  const chanceAgreement = [...classCounts.values()].reduce((total, [a, b]) => total + a * b, 0);
  return { shared, agreed, kappa: (agreed * shared - chanceAgreement) / (shared * shared - chanceAgreement) };
}
