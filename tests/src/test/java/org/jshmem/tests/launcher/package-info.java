/** The {@code jshmem} command: its arguments, streams, remote hosts, restarts and release archive. */
package org.jshmem.tests.launcher;
