package org.jshmem.placement.hosts;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, a semicolon ends a line of a file, and "a:*" is a host with a slot for each core. */
class HostSourcesTest {
    @TempDir
    private Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private Optional<Path> hostfile = Optional.empty();
    private Optional<String> option = Optional.empty();
    private Optional<Path> rankfile = Optional.empty();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,a,a                       | a:3
            a:0,b:6                     | b:6
            a:2,b,A:3                   | a:5 b:1
            a:*,b:auto                  | a:* b:*
            n[1-2]:4                    | n1:4 n2:4
            a.example.org,a             | a:2
            a.x.example,a.y.example     | a.x.example:1 a.y.example:1
            192.0.2.77:2,192.0.2.78     | 192.0.2.77:2 192.0.2.78:1
            [2001:db8::1]:2,2001:db8::2 | 2001:db8::1:2 2001:db8::2:1
            a,login:2,localhost,127.0.0.1,::1 | login:5 a:1
            """)
    void readsTheHostOption(String text, String hosts) {
        option = Optional.of(text);
        assertThat(slots()).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:x          | 'x' is not a valid slot count
            a:-1         | '-1' is not a valid slot count
            a:0          | no host has a slot
            ,            | the list is empty
            :4           | not a host name
            -oProxy=x    | not a host name
            a$(id)       | not a host name
            -l@a         | not a user name
            c[1-         | never closed
            """)
    void refusesABadHostOption(String text, String reason) {
        option = Optional.of(text);
        assertRefused("--host: ", reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a;b slots=2                      | a:* b:2
            a;a;b;a                          | a:3 b:*
            a slots=4;a                      | a:5
            a max_slots=3;b cpu=2 slots-max=9 | a:3 b:2
            a slots = 2 // two;/* b;c */ d   | a:2 d:*
            a:2;b;a:3 user=me                | a:5 b:1
            n[1-2] count=8                   | n1:8 n2:8
            """)
    void readsHostfiles(String text, String hosts) throws IOException {
        hostfile = write(text);
        assertThat(slots()).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a;b slot=2               | 2 | Did you mean slots?
            a slots=2;;a slots=2     | 3 | already listed
            a slots=4 max_slots=2    | 1 | Raise max_slots
            a slots=two              | 1 | not a valid slot count
            a slots=1 cpu=2          | 1 | given twice
            a:2 slots=2              | 1 | given twice
            a b                      | 1 | one host on each line
            host,slots;a,4           | 2 | a slots=4
            a port=99999             | 1 | not a valid port
            /* x;y */;a username=-x  | 3 | not a user name
            a;/* b                   | 2 | never ends
            a;n[1-999999]            | 2 | more than 65536
            """)
    void namesTheFaultyLineOfAHostfile(String text, int line, String reason) throws IOException {
        hostfile = write(text);
        assertRefused(hostfile.orElseThrow() + ":" + line + ": ", reason);
    }

    @Test
    void keepsWhatSshNeeds() throws IOException {
        hostfile = write("ann@a.example.org port=2222;b username=bob");
        List<JobHost> hosts = read().hosts();
        assertThat(hosts.getFirst().name()).isEqualTo("a.example.org");
        assertThat(hosts.getFirst().port()).hasValue(2222);
        assertThat(hosts).extracting(host -> host.user().orElseThrow()).containsExactly("ann", "bob");
    }

    @Test
    void untidyFilesReadLikeCleanOnes() throws IOException {
        String untidy = "\uFEFF# hosts\r\n\r\n\ta\tSLOTS=2  # two\r\nb\u00A0slots=1";
        hostfile = write(untidy);
        rankfile = write("\uFEFFRANK\t1 = b\tSlot = 0\r\n# first\r\nrank 0=a slot=1:*".toUpperCase(Locale.ROOT));
        assertThat(slots()).isEqualTo("a:2 b:1");
        assertThat(read().sequence()).extracting(line -> line.host().name()).containsExactly("a", "b");
        Files.writeString(hostfile.orElseThrow(), untidy, UTF_16);
        assertRefused("Cannot read the hostfile", "Save it as UTF-8");
    }

    @Test
    void refusesEmptyAndMissingFiles() throws IOException {
        hostfile = write("# nothing");
        assertRefused("The hostfile ", "is empty");
        hostfile = Optional.of(folder.resolve("absent"));
        assertRefused("Cannot read the hostfile ", "no such file");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rank 0=a slot=0;rank 0=b slot=0 | 2 | already given
            rank 0=a slot=0;rank 2=b slot=0 | 2 | rank 1 has none
            rank 0 a slot=0                 | 1 | Write it like
            rank x=a slot=0                 | 1 | not a valid rank
            rank 0=a slot=2-1               | 1 | cannot read the CPU list
            rank 0=a slot=                  | 1 | cannot read the CPU list
            rank 0=a slot=0:0:0:0           | 1 | cannot read the CPU list
            rank 0=c slot=0                 | 1 | not in the --host list
            rank 0=+n2 slot=0               | 1 | last host is +n1
            """)
    void namesTheFaultyLineOfARankfile(String text, int line, String reason) throws IOException {
        option = Optional.of("a,b");
        rankfile = write(text);
        assertRefused(rankfile.orElseThrow() + ":" + line + ": ", reason);
    }

    @Test
    void takesSlurmsAllocationAndPicksFromIt() {
        environment.putAll(Map.of("SLURM_JOB_NODELIST", "n[1-3]", "SLURM_TASKS_PER_NODE", "2(x2),1,9"));
        assertThat(slots()).isEqualTo("n1:2 n2:2 n3:1");
        option = Optional.of("n2,n3:4");
        assertThat(slots()).isEqualTo("n2:2 n3:4");
        assertThat(read().given()).isTrue();
        option = Optional.of("n4");
        assertRefused("--host: ", "not in the Slurm allocation");
        environment.put("SLURM_TASKS_PER_NODE", "2");
        assertRefused("SLURM_TASKS_PER_NODE: ", "1 of the allocation's 3 hosts");
        environment.put("SLURM_JOB_NODELIST", "c[1-");
        assertRefused("SLURM_JOB_NODELIST: ", "never closed");
    }

    @Test
    void takesOneSlotPerLineFromPbs() throws IOException {
        environment.put("PBS_NODEFILE", write("a;a;b").orElseThrow().toString());
        assertThat(slots()).isEqualTo("a:2 b:1");
    }

    @Test
    void takesGridEnginesAllocation() throws IOException {
        environment.put(
                "PE_HOSTFILE",
                write("a.example.org 2 x.q@a UNDEFINED;b 3 x.q@b 0,1:0,2;a.example.org 1 y.q@a <NULL>")
                        .orElseThrow()
                        .toString());
        assertThat(slots()).isEqualTo("a:3 b:3");
        Path file = write("a 2;b").orElseThrow();
        environment.put("PE_HOSTFILE", file.toString());
        assertRefused(file + ":2: ", "no slot count");
    }

    @Test
    void takesLsfsAllocationInEachOfItsForms() throws IOException {
        environment.put("LSB_HOSTS", "a a b");
        assertThat(slots()).isEqualTo("a:2 b:1");
        environment.put("LSB_DJOB_HOSTFILE", write("a;b;b").orElseThrow().toString());
        assertThat(slots()).isEqualTo("a:1 b:2");
        environment.put("LSB_MCPU_HOSTS", "a 1 b 4 a 2 ");
        assertThat(slots()).isEqualTo("a:3 b:4");
        environment.put("LSB_MCPU_HOSTS", "a 1 b");
        assertRefused("LSB_MCPU_HOSTS: ", "no slot count");
    }

    @Test
    void aHostKeepsTheNameThatSlurmKnows() throws IOException {
        environment.put("SLURM_JOB_NODELIST", "n1,n2.example.org");
        hostfile = write("N1.example.org;n2");
        option = Optional.of("n1.example.org,n2");
        assertThat(read().hosts()).extracting(JobHost::name).containsExactly("n1", "n2.example.org");
    }

    @Test
    void aCaretLeavesHostsOut() throws IOException {
        option = Optional.of("^n2");
        assertRefused("--host: ", "no list names any");
        hostfile = write("^n4.example.org;n[1-5] slots=2");
        assertThat(slots()).isEqualTo("n1:2 n3:2 n5:2");
        option = Optional.of("^n1,n2,other");
        assertThat(slots()).isEqualTo("n3:2 n5:2");
        option = Optional.of("n[1-3],^n2");
        assertThat(slots()).isEqualTo("n1:2 n3:2");
        option = Optional.of("^n[1-5]");
        assertRefused("--host: ", "leaves no host");
        environment.put("LSB_HOSTS", "a b");
        hostfile = write("^a");
        option = Optional.empty();
        assertThat(slots()).isEqualTo("b:1");
    }

    @Test
    void runsHereWithoutAList() {
        assertThat(slots()).isEqualTo("login:*");
        assertThat(read().hosts().getFirst().local()).isTrue();
        assertThat(read().given()).isFalse();
    }

    private Optional<Path> write(String lines) throws IOException {
        return Optional.of(Files.writeString(Files.createTempFile(folder, "list", ""), lines.replace(';', '\n')));
    }

    private HostList read() {
        return new HostSources(environment, hostfile, option, rankfile, "login").read();
    }

    private String slots() {
        return read().hosts().stream()
                .map(host -> host.label() + ":"
                        + (host.slots().isPresent() ? host.slots().getAsInt() : "*"))
                .collect(joining(" "));
    }

    private void assertRefused(String place, String reason) {
        assertThatThrownBy(this::read)
                .isInstanceOf(Fault.class)
                .hasMessageStartingWith(place)
                .hasMessageContaining(reason);
    }
}
