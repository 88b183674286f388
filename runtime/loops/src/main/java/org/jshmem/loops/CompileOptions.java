package org.jshmem.loops;

import org.jshmem.loops.LoopSettings.CompileMode;

/**
 * How one of a job's processes compiles its loops.
 *
 * @param hasSpareCpu whether the compiler can work beside the program without slowing it
 * @param warns whether this is the one of them that tells the user of a body that cannot be compiled
 * @param printsSteps whether it prints what it has made of a body
 */
public record CompileOptions(CompileMode mode, boolean hasSpareCpu, boolean warns, boolean printsSteps) {}
