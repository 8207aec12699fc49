/**
 * {@code ducc doctor}. {@link pintail.launcher.doctor.DoctorCommand} gathers the facts, and the checks are functions of
 * them.
 */
package pintail.launcher.doctor;
