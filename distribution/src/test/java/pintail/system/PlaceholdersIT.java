package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;

/** What a command is given for each item. */
@Extended
class PlaceholdersIT extends OnSharedCluster {
    @Test
    void namesNumbersAndFoldersAreReplacedAlsoInARetry() {
        me.write("scans.csv", "id,path\nx,in/a/1.txt\ny,2.txt\n");

        me.runJob(
                "--processes 1 --lines scans.csv --header --colsep , --output named/{#}-{id}.txt --shell",
                "id=mine; set --; [ {id} = x -o -e second-try ] && echo {id} {path//} ${id} ${#} | awk '{print}'");
        me.write("scans.csv", "");
        me.write("second-try", "");
        me.ducc("retry last --wait").succeeded();

        assertThat(me.bash("grep -r . named | sort").out())
                .isEqualTo("named/1-x.txt:x in/a mine 0\nnamed/2-y.txt:y . mine 0\n");
    }

    @Test
    void aRangeKeepsItsZerosAndIsDecimalInArithmetic() {
        me.runJob("--processes 1 --range 008-011 --shell", "echo {} $(({} + 1))");

        assertThat(me.ducc("results last").succeeded().out()).isEqualTo("008 9\n009 10\n010 11\n011 12\n");
    }

    @Test
    void arithmeticRunsNoItem() {
        me.write("sums.txt", "1,2\na[$(touch evaluated)],2\n1,a[$(touch evaluated)]\n");

        me.runJob("--processes 1 --lines sums.txt --colsep , --shell", "let a={1}; b={2}; echo $((a + b))");

        assertThat(me.folder().resolve("evaluated")).doesNotExist();
        assertThat(me.ducc("results last").out()).isEqualTo("3\n");
    }
}
