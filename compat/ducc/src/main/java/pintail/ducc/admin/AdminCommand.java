package pintail.ducc.admin;

import java.util.List;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Parser;

/** One of DUCC's commands for administrators. */
interface AdminCommand extends Command {
    Option<String> NODE_LIST = Option.text("--nodelist", "FILE", "The hosts in this file")
            .alias("-n")
            .repeated();

    String summary();

    /** For what DUCC's syntax has and Pintail's lacks. */
    default Arguments parse(Parser parser, List<String> words) {
        return parser.parse(words);
    }
}
