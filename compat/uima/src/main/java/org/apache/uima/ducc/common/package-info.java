/** The answer of a pinger, as DUCC defines it. */
package org.apache.uima.ducc.common;
