/** {@code jshmem report}, and the {@code --profile} option of {@code jshmem run}. */
@NullMarked
package org.jshmem.launcher.report;

import org.jspecify.annotations.NullMarked;
