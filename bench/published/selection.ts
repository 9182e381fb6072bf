// The published accuracies of "Unsupervised active learning techniques for labeling training sets: An experimental
// evaluation on sequential data", on the 17 of its data sets that are available with both splits.

/** Random, k-means with borders, k-medoids, Ward, k-means, density peaks, GMM, farthest-first, betweenness, degree, PageRank. */
export const TABLE_5: Record<string, number[]> = {
  Adiac: [0.493, 0.487, 0.514, 0.507, 0.517, 0.404, 0.513, 0.427, 0.442, 0.413, 0.474],
  ChlorineConcentration: [0.549, 0.557, 0.549, 0.55, 0.552, 0.533, 0.551, 0.537, 0.518, 0.53, 0.55],
  FaceAll: [0.62, 0.625, 0.639, 0.66, 0.66, 0.447, 0.639, 0.557, 0.589, 0.566, 0.608],
  FacesUCR: [0.615, 0.623, 0.634, 0.653, 0.657, 0.579, 0.625, 0.588, 0.604, 0.574, 0.601],
  FiftyWords: [0.547, 0.564, 0.566, 0.582, 0.573, 0.529, 0.563, 0.482, 0.519, 0.502, 0.532],
  Fish: [0.685, 0.676, 0.719, 0.722, 0.727, 0.694, 0.704, 0.621, 0.678, 0.647, 0.677],
  Haptics: [0.361, 0.376, 0.366, 0.341, 0.355, 0.368, 0.361, 0.31, 0.362, 0.351, 0.364],
  MedicalImages: [0.614, 0.641, 0.62, 0.64, 0.63, 0.603, 0.617, 0.609, 0.552, 0.557, 0.611],
  OSULeaf: [0.454, 0.471, 0.46, 0.477, 0.472, 0.432, 0.468, 0.429, 0.433, 0.403, 0.442],
  SwedishLeaf: [0.691, 0.68, 0.701, 0.717, 0.722, 0.653, 0.716, 0.551, 0.628, 0.559, 0.659],
  SyntheticControl: [0.833, 0.839, 0.857, 0.888, 0.882, 0.528, 0.868, 0.801, 0.858, 0.784, 0.84],
  TwoPatterns: [0.779, 0.799, 0.798, 0.827, 0.821, 0.772, 0.796, 0.765, 0.772, 0.742, 0.77],
  Wafer: [0.989, 0.993, 0.991, 0.994, 0.992, 0.984, 0.992, 0.993, 0.961, 0.965, 0.991],
  WordSynonyms: [0.511, 0.513, 0.531, 0.553, 0.544, 0.482, 0.526, 0.454, 0.516, 0.48, 0.503],
  CricketX: [0.462, 0.465, 0.472, 0.499, 0.498, 0.486, 0.469, 0.437, 0.43, 0.429, 0.455],
  CricketY: [0.524, 0.511, 0.547, 0.542, 0.557, 0.542, 0.532, 0.476, 0.514, 0.488, 0.518],
  CricketZ: [0.491, 0.494, 0.506, 0.508, 0.517, 0.504, 0.498, 0.453, 0.472, 0.46, 0.488],
};

/** With three border examples: k-means, k-medoids, Ward, GMM. */
export const TABLE_4: Record<string, number[]> = {
  Adiac: [0.487, 0.488, 0.457, 0.482],
  ChlorineConcentration: [0.557, 0.557, 0.557, 0.554],
  FaceAll: [0.625, 0.611, 0.617, 0.618],
  FacesUCR: [0.623, 0.62, 0.613, 0.603],
  FiftyWords: [0.564, 0.548, 0.567, 0.542],
  Fish: [0.676, 0.669, 0.654, 0.683],
  Haptics: [0.376, 0.376, 0.373, 0.374],
  MedicalImages: [0.641, 0.636, 0.625, 0.628],
  OSULeaf: [0.471, 0.478, 0.496, 0.47],
  SwedishLeaf: [0.68, 0.686, 0.65, 0.685],
  SyntheticControl: [0.839, 0.847, 0.841, 0.835],
  TwoPatterns: [0.799, 0.791, 0.798, 0.786],
  Wafer: [0.993, 0.992, 0.993, 0.994],
  WordSynonyms: [0.513, 0.52, 0.509, 0.504],
  CricketX: [0.465, 0.451, 0.469, 0.463],
  CricketY: [0.511, 0.505, 0.479, 0.519],
  CricketZ: [0.494, 0.478, 0.492, 0.474],
};

export const PAPER_SETS = Object.keys(TABLE_5);
