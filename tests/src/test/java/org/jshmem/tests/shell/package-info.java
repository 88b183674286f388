/** Jobs in a user's shell: its limits, streams, locale and JVM options, and the processes that PEs start. */
package org.jshmem.tests.shell;
