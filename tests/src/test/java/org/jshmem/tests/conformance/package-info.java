/** The OpenSHMEM routines and their extensions, at several PE counts and over each transport. */
package org.jshmem.tests.conformance;
