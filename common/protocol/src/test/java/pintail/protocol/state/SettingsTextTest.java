package pintail.protocol.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTextTest {
    @Test
    void keepsCommentsAndOtherLines() {
        String text = """
                # ducc.ws.port=1 \\
                ws.port : 80\\
                    80

                jd.memory   512M
                ducc.ws.port=9
                """;

        assertThat(SettingsText.set(text, Map.of(Setting.HTTP_PORT, "0", Setting.LOCAL_NODES, "2")))
                .isEqualTo("""
                        # ducc.ws.port=1 \\
                        ducc.ws.port=0

                        jd.memory   512M
                        ducc.local.nodes=2
                        """);
        assertThat(SettingsText.set(text, Map.of())).isEqualTo(text);
    }

    @Test
    void keepsWindowsLineEndsAndEndsTheLastLine() {
        assertThat(SettingsText.set("! mine\r\njd.memory=1G", Map.of(Setting.LOCAL_NODES, "2")))
                .isEqualTo("! mine\r\njd.memory=1G\r\nducc.local.nodes=2\r\n");
    }

    @Test
    void aValueWithBackslashesOrLineEndsIsReadBackAsItWasGiven() {
        Map<Setting, String> changes = Map.of(
                Setting.PROVISION_RELOAD, "sed 's/\\./-/' \\users\\",
                Setting.PROVISION_REBOOT, "one\r\nducc.local.nodes=9");

        assertThat(Settings.parse(SettingsText.set("provision.reload.command=old\n", changes))
                        .given())
                .isEqualTo(changes);
    }
}
