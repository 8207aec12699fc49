package pintail.jobdriver.command;

import java.util.ArrayList;
import java.util.List;
import pintail.protocol.command.Placeholder;
import pintail.protocol.command.PlaceholderSyntax;

/** An argument or a path with placeholders. There is one more literal than there are placeholders. */
record PlaceholderTemplate(List<String> literals, List<Placeholder> placeholders) {
    static PlaceholderTemplate parse(String text, PlaceholderSyntax syntax) {
        List<String> literals = new ArrayList<>();
        List<Placeholder> placeholders = new ArrayList<>();
        int rest = 0;
        for (PlaceholderSyntax.Found found : syntax.allIn(text)) {
            literals.add(text.substring(rest, found.start()));
            placeholders.add(found.placeholder());
            rest = found.end();
        }
        literals.add(text.substring(rest));
        return new PlaceholderTemplate(literals, placeholders);
    }

    static PlaceholderTemplate literal(String text) {
        return new PlaceholderTemplate(List.of(text), List.of());
    }

    static PlaceholderTemplate of(Placeholder placeholder) {
        return new PlaceholderTemplate(List.of("", ""), List.of(placeholder));
    }

    boolean isLiteral() {
        return placeholders.isEmpty();
    }

    String fill(ItemFields item) {
        StringBuilder text = new StringBuilder(literals.get(0));
        for (int i = 0; i < placeholders.size(); i++) {
            text.append(item.valueOf(placeholders.get(i))).append(literals.get(i + 1));
        }
        return text.toString();
    }
}
