package pintail.protocol.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreUrlTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            localhost/ducc|localhost/ducc
            127.0.0.1:5433,[::1]:5433/ducc?user=ducc|127.0.0.1:5433,[::1]:5433/ducc
            db/ducc?user=a@b&sslmode=verify-full&sslrootcert=/etc/ducc/db.pem|db/ducc
            """)
    void aGoodUrlIsNamedWithoutItsOptions(String rest, String place) {
        assertThat(new StoreUrl("jdbc:postgresql://" + rest).place()).isEqualTo(place);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://localhost/ducc?password=sesame|no password
            jdbc:postgresql://localhost/ducc?sslPassword=sesame|no password
            postgres://ducc:sesame@localhost/ducc|no password
            jdbc:postgresql://db/ducc|verify-full
            jdbc:postgresql://localhost,db/ducc?sslmode=require|verify-full
            jdbc:postgresql://db/ducc?sslmode=verify-full&sslmode=disable|verify-full
            jdbc:h2:mem:sesame|write the URL like
            jdbc:postgresql://localhost|write the URL like
            """)
    void aBadUrlIsRefusedAndNeverQuoted(String url, String cause) {
        assertThatThrownBy(() -> Settings.DEFAULTS.with(Setting.STORE_URL, url))
                .hasMessageContainingAll("ducc.store.url", cause)
                .hasMessageNotContaining("sesame");
    }
}
