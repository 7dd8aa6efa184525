import type { AuditResult } from "../audit/result.js";
import { cellOf, renderCaption, renderSection } from "./section-view.js";
import { costSections } from "./summary/audit-cost.js";
import { coverageSections } from "./summary/audit-coverage.js";
import { faultSections, groupTable, splitSections } from "./summary/audit-groups.js";
import {
  type AuditContext,
  leadSections,
  lessons,
  projectNames,
  scopeWords,
  verdictOf,
} from "./summary/audit-lead.js";
import { type Terminal, wrap } from "./terminal.js";

export function renderAudit(result: AuditResult, view: Terminal & AuditContext): string[] {
  const { transcripts, by, groups } = result;
  const verdict = verdictOf(result);
  const sections = [
    ...splitSections(result),
    ...(by && groups?.length ? [groupTable(groups, by, projectNames(transcripts))] : []),
    ...leadSections(result, view),
    ...costSections(result, view),
    ...faultSections(result),
    ...lessons(result),
    ...coverageSections(result, view.settingsFile),
  ];
  return [
    ...wrap(verdict.text, view.width).map((text) =>
      view.colors.bold(cellOf({ ...verdict, text }, view.colors).paint(text)),
    ),
    ...renderCaption(scopeWords(result), view),
    ...sections.flatMap((section) => renderSection(section, view)),
  ];
}
