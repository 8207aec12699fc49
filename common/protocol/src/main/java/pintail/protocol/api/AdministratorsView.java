package pintail.protocol.api;

import java.util.List;
import pintail.protocol.UserName;

/**
 * The cluster's administrators, in the REST API.
 *
 * @param always root and the head's owner
 * @param problems each names a line of the file that grants nothing, or why the whole file does not
 */
public record AdministratorsView(String file, List<UserName> always, List<UserName> listed, List<String> problems) {}
