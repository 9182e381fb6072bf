/** The publications that a report may cite. A method lists its citation ids in `cites`. */
export const CITATIONS = {
  selection:
    'Unsupervised active learning techniques for labeling training sets: An experimental evaluation on sequential data.',
  lowRank: 'Active learning support vector machines with low-rank transformation.',
  miniRocket:
    'Dempster, Schmidt and Webb (2021). MiniRocket: A very fast (almost) deterministic transform for time series classification. Proceedings of KDD.',
  hydra:
    'Dempster, Schmidt and Webb (2023). Hydra: Competing convolutional kernels for fast and accurate time series classification. Data Mining and Knowledge Discovery 37.',
  quant:
    'Dempster, Schmidt and Webb (2024). QUANT: A minimalist interval method for time series classification. Data Mining and Knowledge Discovery 38.',
  mfcc: 'Davis and Mermelstein (1980). Comparison of parametric representations for monosyllabic word recognition in continuously spoken sentences. IEEE Transactions on Acoustics, Speech, and Signal Processing 28.',
  welch:
    'Welch (1967). The use of fast Fourier transform for the estimation of power spectra. IEEE Transactions on Audio and Electroacoustics 15.',
  dtw: 'Sakoe and Chiba (1978). Dynamic programming algorithm optimization for spoken word recognition. IEEE Transactions on Acoustics, Speech, and Signal Processing 26.',
  ward: 'Ward (1963). Hierarchical grouping to optimize an objective function. Journal of the American Statistical Association 58.',
  outliers:
    'Breunig, Kriegel, Ng and Sander (2000). LOF: Identifying density-based local outliers. Proceedings of SIGMOD.',
  densityPeaks: 'Rodriguez and Laio (2014). Clustering by fast search and find of density peaks. Science 344.',
  nearest:
    'Cover and Hart (1967). Nearest neighbor pattern classification. IEEE Transactions on Information Theory 13.',
  graphKernel:
    'Sindhwani, Niyogi and Belkin (2005). Beyond the point cloud: From transductive to semi-supervised learning. Proceedings of ICML.',
  gfhf: 'Zhu, Ghahramani and Lafferty (2003). Semi-supervised learning using Gaussian fields and harmonic functions. Proceedings of ICML.',
  llgc: 'Zhou, Bousquet, Lal, Weston and Schölkopf (2003). Learning with local and global consistency. Proceedings of NIPS.',
  svm: 'Cortes and Vapnik (1995). Support-vector networks. Machine Learning 20.',
  beats:
    'Pan and Tompkins (1985). A real-time QRS detection algorithm. IEEE Transactions on Biomedical Engineering 32.',
  wilson:
    'Wilson (1927). Probable inference, the law of succession, and statistical inference. Journal of the American Statistical Association 22.',
  intervals: 'Brown, Cai and DasGupta (2001). Interval estimation for a binomial proportion. Statistical Science 16.',
  sums: 'Zou and Donner (2008). Construction of confidence limits about effect measures: A general approach. Statistics in Medicine 27.',
};

export type CitationId = keyof typeof CITATIONS;
