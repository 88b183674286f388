package org.jshmem.launcher.node;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A folder on the launcher's host that receives files from all PEs. On other hosts they write to a private folder,
 * whose files the helper sends back when its PEs have exited, whether well or not.
 *
 * @param fileSettings the settings that tell a PE where to write, each with a file name within the folder
 */
public record OutputFolder(Path path, Map<String, String> fileSettings) {
    List<String> jvmFlags() {
        return fileSettings.entrySet().stream()
                .map(entry ->
                        "-D" + entry.getKey() + "=" + path.toAbsolutePath().resolve(entry.getValue()))
                .toList();
    }
}
