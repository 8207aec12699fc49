/** DUCC's base class for a service's pinger. */
package org.apache.uima.ducc.cli;
