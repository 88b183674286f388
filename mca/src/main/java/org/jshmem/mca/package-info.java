/**
 * The modular component architecture: typed settings with their sources, and the choice among a framework's components.
 * As the lowest module it also holds the fault type and the reader of users' text files, which all others share.
 */
@NullMarked
package org.jshmem.mca;

import org.jspecify.annotations.NullMarked;
