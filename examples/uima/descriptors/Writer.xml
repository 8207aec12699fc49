<?xml version="1.0" encoding="UTF-8"?>
<casConsumerDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <implementationName>org.apache.uima.examples.xmi.XmiWriterCasConsumer</implementationName>
  <processingResourceMetaData>
    <name>Writer</name>
    <configurationParameters>
      <configurationParameter><name>OutputDirectory</name><type>String</type></configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair><name>OutputDirectory</name><value><string>annotated</string></value></nameValuePair>
    </configurationParameterSettings>
  </processingResourceMetaData>
</casConsumerDescription>
