package pintail.protocol.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SettingTest {
    @Test
    void theManualListsEverySettingWithItsDefault() throws IOException {
        String manual = Files.readString(Path.of("../../duccbook/settings.md"));
        for (Setting setting : Setting.values()) {
            assertThat(manual).contains("| `" + setting.key() + "` | " + setting.defaultValue());
        }
    }
}
