Attribute VB_Name = "Host"
' Where Excel and LibreOffice differ. LibreOffice runs the lines inside every #If, and Excel skips these.
Option Explicit
Option Private Module

Private mIsReconnected As Boolean

Public Function IsLibreOffice() As Boolean
    #If LibreOffice Then
        IsLibreOffice = True
    #End If
End Function

' A list of rows, each a list of the cells' values or of their formulas. Both lists count from 0.
' LibreOffice's own calls for reading and writing cells are over twenty times as fast as its Range.Value.
Public Function RowsOf(ByVal target As Object, ByVal wantsFormulas As Boolean) As Variant
    Dim found As Variant, contents() As Variant, values() As Variant, r As Long, c As Long

    If IsLibreOffice() Then
        If wantsFormulas Then
            RowsOf = target.CellRange.getFormulaArray()
        Else
            RowsOf = target.CellRange.getDataArray()
        End If
        Exit Function
    End If
    If wantsFormulas Then
        found = target.Formula
    Else
        found = target.Value2
    End If
    If Not IsArray(found) Then ' It is a single cell.
        RowsOf = Array(Array(found))
        Exit Function
    End If
    ReDim contents(0 To UBound(found, 1) - 1)
    For r = 1 To UBound(found, 1)
        ReDim values(0 To UBound(found, 2) - 1)
        For c = 1 To UBound(found, 2)
            values(c - 1) = found(r, c)
        Next c
        contents(r - 1) = values
    Next r
    RowsOf = contents
End Function

Public Sub PutValues(ByVal target As Object, ByRef values As Variant)
    If IsLibreOffice() And VarType(values(LBound(values, 1), LBound(values, 2))) <> vbBoolean Then
        target.CellRange.setDataArray values
    Else
        target.Value = values
    End If
End Sub

' Under a filter, Excel writes only to the rows that show, which would scramble the board.
Public Function IsFiltered(ByVal target As Object) As Boolean
    Dim r As Long

    If IsLibreOffice() Then Exit Function
    If Not target.Worksheet.FilterMode Then Exit Function
    For r = 1 To target.Rows.Count
        If target.Rows(r).EntireRow.Hidden Then IsFiltered = True
    Next r
End Function

' Gives a worksheet, or the whole workbook, a defined name.
Public Sub Define(ByVal owner As Object, ByVal title As String, ByVal reference As String)
    If Panel.Definition(owner, title) = "" Then owner.Names.Add title, "=$A$1"
    owner.Names(title).RefersTo = reference
End Sub

' In seconds. VBA's Timer counts only whole ones on a Mac and in LibreOffice.
Public Function Clock() As Double
    #If LibreOffice Then
        Clock = GetSystemTicks() / 1000
        Exit Function
    #End If
    Clock = Timer
    #If Mac Then
        On Error Resume Next
        Clock = (CDbl(Application.Evaluate("NOW()")) - CDbl(Date)) * 86400
    #End If
End Function

' Until the next Idle, clicks and keys wait, and Esc does not break into the macro.
Public Sub HoldInput()
    #If LibreOffice Then
        EnableReschedule False
    #End If
    Application.EnableCancelKey = xlDisabled
End Sub

' Lets the screen be drawn, and clicks and keys be answered. Esc is then error 18, and opens no box.
Public Sub Idle()
    #If LibreOffice Then
        Wait 1
    #End If
    CatchEsc
    DoEvents
End Sub

Private Sub CatchEsc()
    On Error Resume Next ' Excel may refuse while a cell is being edited.
    Application.EnableCancelKey = xlErrorHandler
End Sub

' With no macro, the key does again what it usually does.
Public Sub BindKey(ByVal keyCode As String, ByVal macroName As String)
    On Error Resume Next ' Excel refuses while another workbook is in Protected View.
    If macroName = "" Then
        Application.OnKey keyCode
    ElseIf IsLibreOffice() Then
        Application.OnKey keyCode, macroName
    Else
        Application.OnKey keyCode, "'" & Replace(ThisWorkbook.Name, "'", "''") & "'!" & macroName
    End If
End Sub

' When LibreOffice saves the workbook, it drops the buttons' macros and the shortcuts. This puts them back.
Public Sub Reconnect()
    Dim target As Object, verb As Variant

    If mIsReconnected Then Exit Sub
    mIsReconnected = True
    For Each target In ThisWorkbook.Worksheets
        For Each verb In Array("Step", "Run", "Back", "Reset", "Random", "Clear")
            If WasLoose(target, "Life" & verb) Then ReconnectKeys
        Next verb
    Next target
End Sub

Private Function WasLoose(ByVal target As Object, ByVal macroName As String) As Boolean
    Dim button As Object

    On Error GoTo NoButton
    #If LibreOffice Then
        Dim binding(0 To 1) As New com.sun.star.beans.PropertyValue
        For Each button In target.Range("A1").CellRange.Spreadsheet.DrawPage
            If button.Name = macroName & "Button" And Not IsArray(button.Events.getByName("OnClick")) Then
                binding(0).Name = "EventType": binding(0).Value = "Script"
                binding(1).Name = "Script"
                binding(1).Value = "vnd.sun.star.script:VBAProject.Life." & macroName & "?language=Basic&location=document"
                button.Events.replaceByName "OnClick", binding
                WasLoose = True
            End If
        Next button
        Exit Function
    #End If
    Set button = target.Shapes(macroName & "Button")
    WasLoose = (button.OnAction = "")
    If WasLoose Then button.OnAction = macroName
NoButton:
End Function

Private Sub ReconnectKeys()
    Dim shortcut As Variant, macroName As String

    On Error Resume Next
    For Each shortcut In Array("NStep", "MRun", "JBack", "KToggle")
        macroName = "LifeKey" & Mid$(shortcut, 2)
        If IsLibreOffice() Then
            BindKey "^+" & LCase$(Left$(shortcut, 1)), macroName
        Else
            Application.MacroOptions Macro:=macroName, HasShortcutKey:=True, ShortcutKey:=Left$(shortcut, 1)
        End If
    Next shortcut
End Sub
