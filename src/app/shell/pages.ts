// All pages except the start page. They are loaded separately, because they import ECharts and the methods.

export { ModelPage } from '../features/apply/ModelPage.tsx';
export { ImportPage } from '../features/import/ImportPage.tsx';
export { LabPage } from '../features/lab/LabPage.tsx';
export { SegmentationPage } from '../features/segmentation/SegmentationPage.tsx';
export { ProjectPage } from './ProjectPage.tsx';
