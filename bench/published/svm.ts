// The tasks, settings and mean errors of the paper on the active SVM with a low-rank transformation (Tables 6 to 12).

export type Task = readonly [
  name: string,
  files: string,
  /** One class against the others, two against each other, or none for a set that has two. */
  classes: readonly string[],
  c: number,
  gamma: number,
  roundSize: number,
  rounds: number,
  errors: readonly [active: number, proposed: number, passive: number, pca: number],
];

export const TASKS: readonly Task[] = [
  ['DNA 1', 'dna dna.t', ['1'], 100, 1, 5, 50, [0.1545, 0.0426, 0.1867, 0.1058]],
  ['DNA 2', 'dna dna.t', ['2'], 100, 1, 5, 50, [0.1462, 0.0318, 0.1473, 0.1237]],
  ['DNA 3', 'dna dna.t', ['3'], 100, 1, 5, 50, [0.0871, 0.0862, 0.1663, 0.0865]],
  ['w5a', 'w5a', [], 100, 1, 5, 50, [0.1575, 0.0474, 0.0913, 0.2426]],
  ['Letter D/O', 'letter letter.t', ['4', '15'], 100, 1, 5, 50, [0.0205, 0.0137, 0.0716, 0.0446]],
  ['Letter M/N', 'letter letter.t', ['13', '14'], 100, 1, 5, 50, [0.0219, 0.0172, 0.0611, 0.0111]],
  ['a1a', 'a1a', [], 100, 0.1, 5, 50, [0.1514, 0.1439, 0.1822, 0.1608]],
  ['Australian', 'australian', [], 100, 0.001, 5, 20, [0.1629, 0.1428, 0.1757, 0.1857]],
  ['Breast cancer', 'breast-cancer_scale', [], 10, 1, 3, 50, [0.0233, 0.0204, 0.036, 0.0361]],
  ['Diabetes', 'diabetes', [], 10, 0.1, 3, 40, [0.2564, 0.2365, 0.2665, 0.3671]],
  ['Fourclass', 'fourclass', [], 1000, 1, 3, 15, [0.2357, 0.2046, 0.2391, 0.2357]],
  ['German', 'german.numer', [], 1000, 0.001, 3, 40, [0.2855, 0.3041, 0.3541, 0.453]],
  ['Heart', 'heart', [], 100, 0.001, 3, 45, [0.243, 0.1735, 0.2944, 0.2833]],
  ['Ionosphere', 'ionosphere', [], 1, 0.1, 4, 50, [0.1185, 0.1818, 0.1092, 0.1439]],
  ['Liver disorders', 'liver-disorders liver-disorders.t', [], 100, 0.1, 3, 45, [0.4291, 0.3191, 0.4257, 0.4439]],
  ['Letter B/P', 'letter letter.t', ['2', '16'], 100, 1, 5, 50, [0.0037, 0.0206, 0.0112, 0.0288]],
  ['Satimage 1', 'satimage satimage.t', ['1'], 4, 4, 5, 50, [0.0246, 0.0069, 0.0549, 0.0409]],
  ['Satimage 6', 'satimage satimage.t', ['6'], 4, 4, 5, 50, [0.0451, 0.0654, 0.0819, 0.136]],
  ['svmguide1', 'svmguide1 svmguide1.t', [], 2, 2, 5, 50, [0.5501, 0.3617, 0.3297, 0.064]],
  ['svmguide3', 'svmguide3', [], 128, 0.125, 5, 50, [0.4428, 0.1853, 0.3119, 0.2963]],
  ['Splice', 'splice splice.t', [], 10, 0.01, 5, 44, [0.1826, 0.1592, 0.2462, 0.1608]],
  ['USPS 1/7', 'usps usps.t', ['2', '8'], 10, 0.01, 10, 15, [0.0021, 0.0018, 0.0084, 0.0021]],
  ['USPS 3/8', 'usps usps.t', ['4', '9'], 10, 0.01, 10, 15, [0.0022, 0.0013, 0.0115, 0.0023]],
  ['w2a', 'w2a', [], 100, 0.01, 5, 20, [0.331, 0.0566, 0.1967, 0.4842]],
];
