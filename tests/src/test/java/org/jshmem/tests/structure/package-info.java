/** The project's own shape: its modules, its names, and the links and names in its manual. */
package org.jshmem.tests.structure;
