package org.jshmem.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The settings file may be a copy of one that a site keeps for Open MPI. */
class SiteFileTest {
    private static final List<Setting<?>> OURS = Stream.of(("coll spml plm plm_rsh_agent memheap_dir spml_base_verbose"
                            + " spml_tcp_priority coll_tuned_alltoall_algorithm")
                    .split(" "))
            .<Setting<?>>map(name -> Setting.text(name, "", "help"))
            .toList();
    private static final SettingCatalog CATALOG = new SettingCatalog(List.<SettingGroup>of(() -> OURS));

    @TempDir
    Path folder;

    private Settings read(String file) throws IOException {
        Map<String, String> variables = Map.of("HOME", "/home/a$1", "USER", "a");
        return Settings.read(CATALOG, Files.writeString(folder.resolve("conf"), file), variables, Map.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "btl = self,vader",
                "PML = ob1",
                "scoll = ^mpi",
                "pml_base_verbose = 1",
                "plm_base_verbose = 5",
                "coll_hcoll_enable = 0",
                "spml_ucx_priority = 9",
                "coll_tuned_alltoallv_algorithm = 1",
                "plm_rsh_no_tree_spawn = 1",
                "vendor_knob =",
                "spml = ucx",
                "plm = tm",
                "plm = ^tm",
                "-x UCX_TLS=rc"
            })
    void aLineForOpenMpiIsSkippedAndNamed(String line) throws IOException {
        Settings settings = read(line).with(Map.of(), "");

        assertThat(OURS).noneMatch(settings::isSet);
        assertThat(settings.warning().orElseThrow()).containsIgnoringCase(line.split("=")[0].strip());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            coll = self,libnbc,basic         | coll          | basic
            coll = ^hcoll,han                | coll          | ^hcoll,han
            plm = ^slurm                     | plm           | rsh
            --mca spml tcp                   | spml          | tcp
            plm_rsh_agent = ssh : rsh        | plm_rsh_agent | ssh
            plm_rsh_agent = ssh -J gate:22   | plm_rsh_agent | ssh -J gate:22
            plm_rsh_agent = ${HOME}/go $USER | plm_rsh_agent | /home/a$1/go a
            memheap_dir = ~/heaps            | memheap_dir   | /home/a$1/heaps
            memheap_dir = '~/my heaps'       | memheap_dir   | /home/a$1/my heaps
            memheap_dir = /scratch/$USER/$NO | memheap_dir   | /scratch/a/$NO
            """)
    void aValueMeansWhatItsWriterMeant(String line, String name, String value) throws IOException {
        Settings settings = read(line);

        assertThat(settings.text(CATALOG.find(name))).isEqualTo(value);
        assertThat(settings.warning()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"smpl", "memhaep_dir", "coll_tuned_altoall_algorithm", "spml_tcp_prio", "spml tcp # a"})
    void aSlipForOneOfOurNamesIsStillRefused(String name) {
        assertThatThrownBy(() -> read(name + " = 1")).hasMessageContainingAll("conf:1", "Did you mean");
    }

    @Test
    void otherSourcesKnowOnlyOurNamesButExpandTheHomeFolder() throws IOException {
        assertThatThrownBy(() -> read("").with(Map.of("btl", "self"), "--mca")).hasMessageContaining("Unknown setting");
        assertThat(read("").withProperties(Map.of("memheap_dir", "~")).text(CATALOG.find("memheap_dir")))
                .isEqualTo("/home/a$1");
    }
}
