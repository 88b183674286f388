package org.jshmem.launcher.job;

import java.util.List;
import java.util.Map;
import org.jshmem.launcher.program.UserProgram;

/**
 * One of a job's programs. It runs on the PEs from {@code firstRank} up to the next program's.
 *
 * @param jvmFlags from {@code -J}, {@code -D} and {@code --mca}
 * @param variables from {@code -x}
 */
public record JobProgram(UserProgram program, int firstRank, List<String> jvmFlags, Map<String, String> variables) {}
