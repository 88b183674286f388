/** The modular component architecture: typed settings with their sources, and the choice among a framework's components. */
@NullMarked
package org.jshmem.mca;

import org.jspecify.annotations.NullMarked;
