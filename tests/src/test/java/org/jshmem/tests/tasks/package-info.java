/** Farms of tasks and their journals, random streams, and the global sort. */
package org.jshmem.tests.tasks;
