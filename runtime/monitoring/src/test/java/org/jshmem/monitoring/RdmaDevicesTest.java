package org.jshmem.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.topology.SystemFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdmaDevicesTest {
    @TempDir
    Path root;

    private String foundAfterAdding(String device, int port, String state) throws IOException {
        Path folder = Files.createDirectories(root.resolve("sys/class/infiniband/" + device + "/ports/" + port));
        Files.writeString(folder.resolve("state"), state + "\n");
        return RdmaDevices.firstActive(new SystemFiles(root.toFile()));
    }

    @Test
    void findsOnlyADeviceWithAnActivePort() throws IOException {
        assertThat(RdmaDevices.firstActive(new SystemFiles(root.toFile()))).isEmpty();
        assertThat(foundAfterAdding("mlx5_0", 1, "1: DOWN")).isEmpty();
        assertThat(foundAfterAdding("mlx5_1", 1, "2: INIT")).isEmpty();
        assertThat(foundAfterAdding("mlx5_1", 2, "4: ACTIVE")).isEqualTo("mlx5_1");
    }
}
