import {
  ChartSpline,
  Database,
  Download,
  ListChecks,
  type LucideIcon,
  PackageOpen,
  ScanSearch,
  ShieldCheck,
  Tags,
  Users,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { AnnotatorsScreen } from '../features/annotators/AnnotatorsScreen.tsx';
import { ApplyScreen } from '../features/apply/ApplyScreen.tsx';
import { AuditScreen } from '../features/audit/AuditScreen.tsx';
import { DataScreen } from '../features/data/DataScreen.tsx';
import { ExportScreen } from '../features/export/ExportScreen.tsx';
import { LabelScreen } from '../features/label/LabelScreen.tsx';
import { ReviewScreen } from '../features/review/ReviewScreen.tsx';
import { SelectScreen } from '../features/select/SelectScreen.tsx';
import { TrainScreen } from '../features/train/TrainScreen.tsx';

interface Screen {
  readonly id: string;
  readonly name: string;
  readonly icon: LucideIcon;
  readonly view: ComponentType;
  readonly showsPredictions?: boolean;
}

/** In workflow order. */
export const screens: readonly Screen[] = [
  { id: 'data', name: 'Data', icon: Database, view: DataScreen },
  { id: 'select', name: 'Select', icon: ListChecks, view: SelectScreen },
  { id: 'label', name: 'Label', icon: Tags, view: LabelScreen },
  { id: 'readers', name: 'Readers', icon: Users, view: AnnotatorsScreen },
  { id: 'train', name: 'Train', icon: ChartSpline, view: TrainScreen, showsPredictions: true },
  { id: 'review', name: 'Review', icon: ScanSearch, view: ReviewScreen, showsPredictions: true },
  { id: 'audit', name: 'Audit', icon: ShieldCheck, view: AuditScreen },
  { id: 'export', name: 'Export', icon: Download, view: ExportScreen, showsPredictions: true },
  { id: 'apply', name: 'Apply', icon: PackageOpen, view: ApplyScreen },
];
