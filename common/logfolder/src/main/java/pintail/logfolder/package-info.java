/**
 * The rules by which a command and a node come to the same log folder for a work; start with {@link
 * pintail.logfolder.LogFolderClaim}. It is a module of its own because {@code protocol} opens no file, and the commands
 * would start more slowly with {@code transport}'s libraries.
 */
package pintail.logfolder;
