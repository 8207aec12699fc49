/**
 * Which nodes work may use, and whether it could start even on an empty cluster. Admission asks this too, to refuse
 * work that would wait for ever.
 */
package pintail.resourcemanager.feasibility;
