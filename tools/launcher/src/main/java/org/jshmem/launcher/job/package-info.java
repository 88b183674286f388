/** One job from start to end: its nodes, its output, its first failure and its exit status. */
@NullMarked
package org.jshmem.launcher.job;

import org.jspecify.annotations.NullMarked;
