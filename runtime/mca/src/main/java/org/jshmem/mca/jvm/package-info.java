/** What the JVM that runs this process offers. */
@NullMarked
package org.jshmem.mca.jvm;

import org.jspecify.annotations.NullMarked;
