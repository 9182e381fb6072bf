export * from './convolve';
export * from './dtw';
export * from './euclidean';
export * from './features';
export * from './linear';
export * from './rows';
export * from './scan';
