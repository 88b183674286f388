package org.jshmem.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ForeignOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --allow-run-as-root -q --prefix /opt -c 3 -wdir . A    | -n 3 A
            -hosts a,b -ppn 2 -l A                                 | --host a,b -N 2 --oversubscribe --tag-output A
            -genv A 1 -env B=2 -genvlist C,D A                     | -x A=1 -x B=2 -x C -x D A
            -Da=b -J-Xmx1g -n4 --pernode --bind-to-core A          | -Da=b -J-Xmx1g -n 4 -N 1 --bind-to core A
            --display=MAP,bind --output tag --ppr 2:socket A       | --display-map --report-bindings --tag-output --map-by ppr:2:socket A
            --prtemca a b -iface eth0 -launcher ssh A              | --mca a b --mca spml_tcp_if_include eth0 --mca plm rsh A
            --output TAG,dir=Logs A                                | --tag-output --output-filename Logs A
            --sample hello -bynode                                 | --sample hello --map-by node
            """)
    void translates(String foreign, String ours) {
        assertThat(parsed(foreign)).isEqualTo(parsed(ours));
    }

    @Test
    void leavesValuesAndTheProgramsWordsAlone() {
        assertThat(parsed("-J -q -x -l A -q -wdir /x")).containsExactly("[A, -q, -wdir, /x]", "-J [-q]", "-x [-l]");
        CommandLine run = new CommandLine(new RunCommand());
        run.parseArgs("-jar", "a.jar", "-q");
        assertThat(run.getCommandSpec().findOption("-jar").<List<String>>getValue())
                .containsExactly("a.jar", "-q");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -wdir /nowhere A           | cd there first
            --stdin all A              | Only PE 0 reads
            --merge-stderr-to-stdout A | 2>&1
            --display topo A           | no --display topo
            -outfile-pattern out A     | --output-filename DIR
            --debugger gdb A           | --debug PE
            -genv A                    | -genv lacks a value
            """)
    void hintsAtWhatToDoInstead(String line, String hint) {
        assertThatThrownBy(() -> parsed(line)).hasMessageContaining(hint);
    }

    @Test
    void openMpisSettingsAreRenamedOrIgnored() {
        String line =
                "-mca pml ob1 -mca coll_hcoll_enable 0 -mca btl_tcp_if_include eth0 -mca plm_timeout 5 -mca iota 1";
        assertThat(CommandLine.populateCommand(new SettingOptions(), line.split(" "))
                        .jvmFlags())
                .containsExactly("-Dspml_tcp_if_include=eth0", "-Dplm_timeout=5", "-Diota=1");
    }

    /** The program's words, and each option that was given with its value. */
    private static List<String> parsed(String line) {
        var result = new CommandLine(new RunCommand())
                .setOverwrittenOptionsAllowed(true)
                .setAllowOptionsAsOptionParameters(true)
                .parseArgs(line.split(" "));
        return result.commandSpec().args().stream()
                .filter(arg -> result.matchedArgs().contains(arg))
                .map(arg -> (arg instanceof CommandLine.Model.OptionSpec option ? option.longestName() + " " : "")
                        + arg.getValue())
                .toList();
    }
}
