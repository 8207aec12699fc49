<?xml version="1.0" encoding="UTF-8"?>
<flowControllerDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <implementationName>org.apache.uima.ducc.FlowController</implementationName>
  <processingResourceMetaData>
    <name>Work item flow</name>
    <typeSystemDescription>
      <imports>
        <import name="org.apache.uima.ducc.FlowControllerTS"/>
      </imports>
    </typeSystemDescription>
    <capabilities/>
  </processingResourceMetaData>
</flowControllerDescription>
